# shellcheck shell=bash disable=SC1090
# Installed for bash-completion, which reads it the first time that it completes `sumito`.
source <(sumito completion)
