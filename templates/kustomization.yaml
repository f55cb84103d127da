# Everything that goes into the bundle: the base CSV, the operator and its samples.
resources:
{% for resource in resources %}
- {{ resource }}
{% endfor %}
