package: widget-operator
