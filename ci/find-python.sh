#!/usr/bin/env bash
# Print the first Python that can install cm-guard: $PYTHON, or else one that the runner has.
# On ubuntu-22.04, `python3` is 3.10, and the newer ones are in the tool cache.
if [ -n "$PYTHON" ]; then
  candidates=("$PYTHON")
else
  candidates=(python3 python3.{11..19} "$RUNNER_TOOL_CACHE"/Python/3.*/*/bin/python3)
fi
for python in "${candidates[@]}"; do
  if "$python" -I -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    echo "$python"
    exit 0
  fi
done
echo "::error::cm-guard needs Python 3.11 or newer, with venv." \
  "Run actions/setup-python first, or name one in the input \`python\`." >&2
exit 2
