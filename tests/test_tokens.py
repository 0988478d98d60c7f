import pytest
from hypothesis import given
from hypothesis import strategies as st

from cm_guard.base import tokens

ENGLISH = """\
The refund service now splits an order into lines before it calls the payment provider.
- Keep amounts in cents, and round only once, at the end.
- The nightly job in `src/billing/reconcile.py` retries three times, then alerts the team.
We rejected a message queue because the daily volume is under 50,000 orders.
"""
CHINESE = """\
退款服务现在会先把订单拆分成明细，然后再调用支付渠道。
- 金额一律以分为单位，只在最后做一次四舍五入。
- 夜间对账任务失败后重试三次，仍然失败就通知值班同事。
因为每天的订单不到五万，所以没有引入消息队列。
"""
CODE = """\
def refund(order: Order, amount: int | None = None) -> Refund:
    lines = [line for line in order.lines if not line.refunded]
    if amount is not None and amount > sum(line.total for line in lines):
        raise ValueError(f"too much for order {order.id}")
    return PaymentGateway(order.currency).refund(order.charge_id, amount)
"""
IDS = "commit 3f9a1c07be52d8846a0c1e9f7b3d5a2c4e6f8091 at 2026-03-14T09:26:53Z\n" * 4


@pytest.mark.parametrize(("text", "o200k"), [(ENGLISH, 70), (CHINESE, 75), (CODE, 79), (IDS, 204)])
def test_an_estimate_is_near_the_real_count(text, o200k):
    assert 0.9 <= tokens.estimate(text) / o200k <= 1.15


@given(st.text(st.characters(codec=None)))
def test_any_visible_text_costs_something(text):
    assert tokens.estimate(text) >= bool(text.strip(" \t\r"))
