"""The secret rules. Where two find the same secret, the earlier in the list names it."""

from importlib import import_module

from cm_guard.secrets.rule import Rule

_FILES = (
    "vendor_token",
    "private_key",
    "url_password",
    "pgpass",
    "basic_auth",
    "request_key",
    "command_password",
    "assigned_password",
    "weak_password",
    "assigned_key",
    "app_password",
    "passphrase",
    "wallet_seed",
    "second_factor",
    "cued_value",
    "call_argument",
    "stored_secret",
    "detected_token",
    "listed_value",
    "wrapped_value",
)
RULES: list[Rule] = [import_module(f"{__name__}.{file}").RULE for file in _FILES]
