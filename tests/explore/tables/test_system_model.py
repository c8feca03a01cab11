from decimal import Decimal

import pytest

from db.published import welte
from db.software import software_rates
from explore.bench import software_rate
from explore.tables import build_table
from explore.tables.system_model import Memory, System
from explore.verification.bench import Mismatch


def system(port_mhz=1000, dram_megatransfers=100_000):
    memory = Memory(64, port_mhz, 32, dram_megatransfers)
    return System(memory=memory, core_mhz=100, final_rounds=4)


@pytest.mark.parametrize(
    ("model", "cores", "gbps", "limit"),
    [
        (system(), 8, 8 * 6.4, "cores"),
        (system(port_mhz=110), 4, 4 * 6.4, "cores"),
        (system(port_mhz=110), 5, 5 * 7.04 / 2, "ports"),  # all wait for the shared port
        (system(port_mhz=110), 8, 4 * 7.04, "ports"),
        (system(dram_megatransfers=500), 4, 16 * 0.97, "DRAM"),
    ],
)
def test_the_slowest_part_sets_the_rate(model, cores, gbps, limit):
    assert model.rate(cores) == (pytest.approx(gbps, rel=1e-3), limit)


def test_a_short_message_pays_for_the_start():
    assert system().rate(1, 8) == (pytest.approx(6.4 / (1 + 44 + 4)), "start-up")


def test_calibration_never_gives_more_than_a_word_a_cycle():
    assert system().calibrated(3.2).rate(1).gbps == pytest.approx(3.2, rel=1e-3)
    assert system().calibrated(7).duty == 1


def modelled(store):
    return [row for row in build_table(store, "welte-3").rows if "modelled_gbps" in row]


def test_the_rows_up_to_four_cores_are_within_five_percent(store):
    rows = [row for row in modelled(store) if row["cores"] <= 4]
    assert len(rows) == 12
    for row in rows:
        assert row["modelled_gbps"] == pytest.approx(float(row["gbps"]), rel=0.05)


def test_no_row_with_several_cores_is_fitted(store, monkeypatch):
    before = [row["modelled_gbps"] for row in modelled(store)]
    for row in welte.THROUGHPUT.rows:
        if row["cores"] > 1:
            monkeypatch.setitem(row, "gbps", Decimal(1))
    after = modelled(store)
    assert [row["modelled_gbps"] for row in after] == before
    assert after[-1]["error_percent"] == pytest.approx(100 * (before[-1] - 1))


def test_the_figures_are_modelled_and_end_at_the_table(store):
    by_size, by_cores = (build_table(store, f"welte-fig{n}").rows for n in (5, 6))
    assert {row["basis"] for row in [*by_size, *by_cores]} == {"modelled"}
    assert (by_size[0]["message_bytes"], by_size[-1]["message_bytes"]) == (8, 2**20)
    assert by_size[-1]["modelled_speedup"] == pytest.approx(1.60, abs=0.005)
    assert sum(row["error_percent"] is not None for row in by_cores) == 18


def test_software_is_labelled_with_its_cpu_and_library(store, monkeypatch):
    monkeypatch.setattr(software_rate, "MESSAGES_PER_TRIAL", 2)
    for _ in range(2):
        software_rate.measure_all(store)
    assert len(software_rates(store)) == 2
    rows = [row for row in build_table(store, "welte-3").rows if row.get("basis") == "timed"]
    assert [row["device"] for row in rows] == [software_rate.cpu_name()] * 2
    assert all(row["flow"].startswith("siphash24 ") for row in rows)


def test_a_library_that_computes_another_function_is_not_timed(monkeypatch):
    functions = software_rate.FUNCTIONS
    monkeypatch.setitem(functions, "siphash-2-4", functions["siphash-1-3"])
    with pytest.raises(Mismatch):
        software_rate.measure("siphash-2-4")
