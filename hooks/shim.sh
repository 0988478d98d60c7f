cm_guard() { . "${0%[/\\]*}/cm-guard.sh"; }; cm_guard @JOB@ @EVENT@ "$@" || exit  # cm-guard's hook
