"""Which worker gets which job, with plans that take no time."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from distributed import Client

import flows
from explore import Workspace
from explore.run.cluster import ClusterError
from flows.plan import FlowError
from tests.support import eventually, python_plan, stand_in_router, tools_in


def where(runner, number, **changes):
    """The name of the worker that runs a plan."""
    code = f"import os; open('out', 'w').write(os.getcwd().split('/cluster/')[-1]); {number}"
    products = runner.run(replace(python_plan(code, ("out",)), **changes))
    return products.read("out").decode().split("/")[0]


def own_copy_of_sources(folder):
    for package in ("amaranth_src", "boards", "db", "explore", "flows", "reports"):
        shutil.copytree(Path(flows.__file__).parents[1] / package, folder / package)
    return folder / "flows" / "plan.py", {"PYTHONPATH": str(folder)}


def test_jobs_go_only_to_workers_with_our_tools_and_the_memory(cluster, tmp_path, caplog):
    workspace = Workspace(tmp_path / "work")
    cluster.add("plain", memory=None, limit="5e9", threads=4)
    with workspace.on_cluster(cluster.address):
        runner = workspace.runner()
        assert runner.slots == 2
        assert where(runner, 10) == "plain"
        with pytest.raises(ClusterError, match=r"no worker can.*--memory-limit 5000000000, and"):
            where(runner, 11, memory=8 * 2**30)
    cluster.processes["plain"].kill()

    source, env = own_copy_of_sources(tmp_path / "good")
    cluster.add("good", env=env)
    cluster.wait_for("good")
    caplog.clear()
    with workspace.on_cluster(cluster.address):
        runner = workspace.runner()
        other, env = own_copy_of_sources(tmp_path / "edited")
        other.write_text(f"{other.read_text()}EDITED = True\n")
        cluster.add("edited", env=env, threads=4)
        cluster.add("newer", env=stand_in_router(tmp_path, ""), threads=4)
        eventually(lambda: caplog.text.count("Refused") == 2)
        edited, newer = sorted(line for line in caplog.messages if "Refused" in line)
        assert "worker edited " in edited and "other sources" in edited
        assert "worker newer " in newer and f"nextpnr-ecp5 is '{tmp_path.name}', not 'yow" in newer
        with ThreadPoolExecutor(3) as pool:
            assert set(pool.map(where, [runner] * 3, range(3))) == {"good"}

        cluster.add("large", memory=9e9)
        eventually(lambda: runner.slots == 2)
        assert where(runner, 3, memory=8 * 2**30) == "large"

        source.write_text(f"{source.read_text()}UPGRADED_WHILE_IT_RAN = True\n")
        assert where(runner, 4) == "large"
        assert "Refused worker good " in caplog.messages[-1]
        with pytest.raises(ClusterError, match=r"no worker can.*large.*MEMORY=9000000000, and"):
            where(runner, 5, memory=10**10)

        # Files travel both ways, and a failure comes with its log.
        code = "open('out', 'wb').write(open('given', 'rb').read()[::-1]); print('the log')"
        for _ in range(2):
            products = runner.run(python_plan(code, ("out",), given=b"\0\xff"))
            assert (products.read("out"), products.log) == (b"\xff\0", "the log\n")
            (products.folder / "out").write_bytes(b"damaged, and so made again")
        with pytest.raises(FlowError, match="ERROR: no such cell") as failure:
            runner.run(python_plan("print('first'); exit('ERROR: no such cell')"))
        assert "first" in failure.value.log

        with ThreadPoolExecutor(1) as pool, Client(cluster.address) as client:
            try:
                pool.submit(runner.run, python_plan("import time; time.sleep(600)"))
                eventually(lambda: tools_in(cluster.folder))
                left = client.run(lambda dask_worker: dask_worker.state.available_resources)
                assert {"MEMORY": 9e9 - 2 * 2**30} in left.values()
            finally:
                runner.cancel()
        eventually(lambda: not tools_in(cluster.folder))
