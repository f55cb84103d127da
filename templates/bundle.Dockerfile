FROM scratch

# Core bundle labels.
{% for label in core %}
LABEL {{ label }}
{% endfor %}
{% if testing %}

# Labels for testing.
{% for label in testing %}
LABEL {{ label }}
{% endfor %}
{% endif %}

# Copy files to locations specified by labels.
{% for copy in copies %}
COPY {{ copy }}
{% endfor %}
