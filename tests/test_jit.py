import importlib.util
import struct
import sys
from pathlib import Path

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

import ocubench

SOURCE = """
from ocubench.jit import cached_njit

@cached_njit()
def shifted(x):
    return x + 0.123456789
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Loads the kernel afresh, as a new process would, checks its result, and says whether the cache served it."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "sample_kernel.py").write_text(SOURCE)

    def start():
        spec = importlib.util.spec_from_file_location("sample_kernel", tmp_path / "sample_kernel.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, spec.name, module)
        spec.loader.exec_module(module)
        assert module.shifted(0.0) == 0.123456789
        return bool(module.shifted.dispatcher.stats.cache_hits)

    return start


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        *((suffix, lambda data: b"") for suffix in ("nbi", "nbc")),
        *((suffix, lambda data: data[: len(data) // 2]) for suffix in ("nbi", "nbc")),
        *((suffix, lambda data: bytes(len(data))) for suffix in ("nbi", "nbc")),
        ("nbc", lambda data: data.replace(struct.pack("d", 0.123456789), struct.pack("d", 0.5))),
    ],
)
def test_a_damaged_cache_file_is_compiled_again_and_replaced(start, tmp_path, suffix, damage):
    assert (start(), start()) == (False, True)
    [file] = tmp_path.glob(f"__pycache__/*.{suffix}")
    file.write_bytes(damage(file.read_bytes()))
    assert (start(), start()) == (False, True)


def test_with_nowhere_to_write_a_kernel_runs_uncached(start, tmp_path, monkeypatch):
    # A file in a folder's place stops root too, which permissions would not.
    (tmp_path / "__pycache__").touch()
    for name in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / "__pycache__"))
    assert (start(), start()) == (False, False)


def test_with_a_full_disk_a_kernel_runs_uncached(start, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "_open_for_write", full)
    assert (start(), start()) == (False, False)


def test_no_kernel_uses_numbas_own_cache():
    files = Path(ocubench.__file__).parent.rglob("*.py")
    assert [file.parent.name for file in files if "cache=True" in file.read_text(encoding="utf-8")] == ["jit"]
