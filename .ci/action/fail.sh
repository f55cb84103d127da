# shellcheck shell=bash

# Stops with an annotation. The escapes keep an input in the message from starting another command.
fail() {
    local message="${1//\%/%25}"
    message="${message//$'\r'/%0D}"
    echo "::error title=bundlesmith::${message//$'\n'/%0A}"
    exit 1
}
