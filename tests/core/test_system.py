import pytest
from attrs import evolve

from statekeel import core
from statekeel.core import DefinitionError, Effect, States, Stream, System, Violation, WorkerMove
from tests.work.machines import ORDER, STOCK, Ask, Order, Place, Quote, Reserve, Stock


@core.invariant("The stock holds what the finished orders cost.")
def stock_agrees(states):
    done = (order.price for order in states[ORDER].values() if order.phase == "done")
    return states[STOCK]["tea"].held == sum(done)


def goal_by(*kinds):
    return core.goal("It ends.", by=kinds)(lambda states: True)


SHOP = System(
    name="shop",
    streams=[
        Stream(ORDER, "a", commands=[Place("tea")]),
        Stream(ORDER, "b", commands=lambda order: [Place("tea")]),
        Stream(STOCK, "tea", given=[Reserve(0)]),
    ],
    effects={Ask: lambda request, key: Effect(STOCK, "tea", Reserve(1), answers=lambda _: [])},
    invariants=[stock_agrees],
    goals=[goal_by(WorkerMove, Quote)],
    symmetric=[["a", "b"]],
)


def test_invariants_see_each_stream_s_state_by_machine_and_name():
    orders = {"a": Order("done", price=3), "b": Order("offered", price=4)}
    SHOP.check(States({"order": orders, "stock": {"tea": Stock(held=3)}}))
    with pytest.raises(Violation, match="stock_agrees"):
        SHOP.check(States({"order": orders, "stock": {"tea": Stock(held=7)}}))
    with pytest.raises(DefinitionError, match="no stream of stock"):
        SHOP.check(States({"order": orders}))
    assert (repr(SHOP), SHOP.machines) == ("<System shop>", [ORDER, STOCK])
    assert SHOP.effects[Ask](Ask("tea"), "key").command == Reserve(1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"name": "a shop"}, "short ASCII word"),
        ({"streams": []}, "one or more of Stream"),
        ({"streams": [ORDER]}, "one or more of Stream"),
        ({"streams": [Stream(ORDER, "a")] * 2}, "two streams of order a"),
        ({"streams": [Stream(ORDER, "a"), Stream(evolve(ORDER), "b")]}, "two machines named"),
        ({"streams": [Stream(ORDER, "")]}, "printable text"),
        ({"streams": [Stream(ORDER, "a", given=[Reserve(1)])]}, "not a command of the stream a"),
        ({"streams": [Stream(ORDER, "a", commands=[Place])]}, "not a command of the stream a"),
        ({"attempts": 0}, "from 1"),
        ({"effects": {Ask("tea"): print}}, "class of a request"),
        ({"invariants": [core.step_invariant("No.")(lambda *step: True)]}, "@invariant"),
        ({"invariants": [stock_agrees] * 2}, "two properties named stock_agrees"),
        ({"goals": [goal_by(Ask)]}, "names Ask, which is not a command"),
        ({"symmetric": ["a", "b"]}, "list of groups"),
        ({"symmetric": [["a", "b"], ["b"]]}, "two symmetric names b"),
        ({"symmetric": [["a", "tea"]]}, "same machines"),
        ({"symmetric": [["x", "y"]]}, "same machines"),
    ],
)
def test_a_system_that_contradicts_itself_is_refused(change, message):
    with pytest.raises(DefinitionError, match=message):
        evolve(SHOP, **change)
