# This copy of cm-guard can't run. Another may; failing that, only code gets through.
cm_lost() {
  cm_folders=$PATH:
  while [ -n "$cm_folders" ]; do
    cm_other=${cm_folders%%:*}/cm-guard-hook cm_folders=${cm_folders#*:}
    # A relative folder would be one of the project's.
    case $cm_other in /*) [ -x "$cm_other" ] || continue ;; *) continue ;; esac
    cm_rewind
    CM_HOME=${CM_HOME:-$cm_store} "$cm_other" "$@" && return
    case $? in 3 | 130) exit 1 ;; esac
  done

  cm_repair="install cm-guard again, then run \`cm init\` in the project"
  case $1 in
    store-*) true ;;
    pre-push) cm_pushed_paths "${2-}" | cm_has_note ;;
    pre-*) cm_staged_paths | cm_has_note ;;
    post-checkout) echo "cm: cm-guard can't run, so the context stays; $cm_repair" >&2; return 0 ;;
    *) return 0 ;;
  esac || { echo "cm: cm-guard can't run; $cm_repair" >&2; return 0; }
  echo "cm: cm-guard can't run, and notes that were not checked for secrets are refused" >&2
  echo "cm: $cm_repair; or go on unchecked with \`--no-verify\`" >&2
  exit 1
}

# What git can't list may be a note, so this stands for one.
cm_unknown_path() { printf '\n.cm/unknown\n'; }

cm_staged_paths() {
  git diff --cached --name-only -z --no-renames --no-relative --diff-filter=d || cm_unknown_path
}

cm_pushed_paths() {
  # Each line of the input is LOCAL-REF ID REMOTE-REF ID. An earlier line may have read them all.
  cm_ends=$(printf '%s\n' "${cm_input:-HEAD HEAD HEAD 0}" | awk '{ print $(NF - 2); print "^" $NF }') &&
    cm_commits=$(echo "$cm_ends" | git rev-list --ignore-missing --stdin --not "--remotes=${1:-origin}") &&
    echo "$cm_commits" |
    git diff-tree --stdin -r -c --root --no-commit-id --name-only -z --no-renames --diff-filter=d ||
    cm_unknown_path
}

cm_has_note() {
  cm_hints=$(git rev-parse --git-common-dir)/cm/hints || return 0
  [ -f "$cm_hints" ] || cm_hints=/dev/null
  { LC_ALL=C tr '\0' '\n' || cm_unknown_path; } | LC_ALL=C grep -iE -e @NAMES@ -f "$cm_hints" >/dev/null
  # 1 is "none", and anything higher is a failure.
  [ $? != 1 ]
}
