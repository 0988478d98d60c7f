"""The tests that are skipped on Windows, by reason. Each is a file, or `FILE::TEST`."""

SKIPPED = {
    "git on Windows keeps no symbolic links by default": """
        test_agents.py::test_links_and_the_users_own_commands_are_left_alone
        test_brief.py::test_what_cannot_be_read_is_named_and_not_followed
        test_ci_install.py::test_no_link_is_written_through
        test_guarded_files.py::test_a_commit_checks_the_files_that_it_begins_to_guard
        test_guarded_files.py::test_a_note_outside_a_sparse_checkout_still_leads_to_files_inside
        test_guarded_files.py::test_every_command_reads_the_same_files
        test_guarded_files.py::test_the_hot_path_knows_imports_links_and_globs
        test_install.py::test_existing_hooks_keep_their_name_arguments_input_and_exit_code
        test_memory.py::test_nothing_is_written_past_the_gate_or_through_a_link
        test_projects.py::test_a_copied_folder_is_a_new_clone
        test_recall.py::test_secrets_links_and_other_projects_stay_out
        test_recall_code.py::test_secrets_ignored_files_and_links_stay_out
        test_routes.py::test_a_push_is_judged_by_its_own_settings_links_and_imports
        test_routes.py::test_hooks_that_are_links_to_one_script_keep_their_names
        test_scan.py::test_a_file_is_checked_once_it_is_renamed_to_a_note_or_a_note_links_to_it
        test_untrusted.py::test_no_link_is_followed_out
    """,
    "Windows has no file modes": """
        test_agents.py::test_settings_are_merged_and_come_back_byte_for_byte
        test_agents.py::test_the_users_codex_settings_keep_their_mode_and_stay_deleted
        test_routes.py::test_a_hook_that_was_turned_off_is_reported_and_stays_off
        test_run.py::test_captures_are_private_untracked_and_expire
        test_scan.py::test_fix_moves_each_value_to_the_vault_and_changes_nothing_else
    """,
    "Windows has no fork, signals or sessions": """
        test_faults.py::test_random_kills_lose_nothing
        test_run.py::test_a_server_left_in_the_background_is_not_waited_for
        test_run.py::test_a_timeout_ends_children_and_orphans
        test_run.py::test_it_exits_as_a_shell_would
        test_run.py::test_stopping_cm_stops_the_command_and_keeps_its_output
        test_store_format.py::test_a_killed_upgrade_is_finished_by_the_next_command
    """,
    "Windows neither swaps two files nor replaces an open one": """
        test_unread.py::test_an_editors_rename_after_the_last_look_is_merged_in
        test_unread.py::test_edits_before_and_after_a_file_is_replaced_are_merged_in
    """,
    "on Windows the hot path starts git through subprocess": """
        test_hooks.py::test_the_hot_path_imports_next_to_nothing
    """,
    "it drives a Unix shell by its paths": """
        test_install.py::test_shell_init
    """,
    "its stand-in for git is a shell script, which Windows can't start": """
        test_git_settings.py::test_an_old_git_is_named
    """,
    "the workflow that cm writes runs on Linux": """
        test_ci_act.py
        test_ci_action.py::test_a_python_that_is_new_enough_is_found
    """,
    "version 0.1 did not run on Windows": """
        test_upgrade.py
    """,
}
REASONS = {name: reason for reason, names in SKIPPED.items() for name in names.split()}
