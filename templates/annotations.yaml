annotations:
  # Core bundle annotations.
{% for annotation in core %}
  {{ annotation }}
{% endfor %}
{% if testing %}

  # Annotations for testing.
{% for annotation in testing %}
  {{ annotation }}
{% endfor %}
{% endif %}
