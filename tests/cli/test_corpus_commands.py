import pytest
from typer.testing import CliRunner

from kovi.cli.main import app
from kovi.errors import KoviError

KO = ["새 철도는 항구와 공항을 연결한다.", "의사들은 설탕을 적게 먹으라고 권한다."]
VI = ["Tuyến đường sắt mới nối cảng với sân bay.", "Các bác sĩ khuyên nên ăn ít đường."]
TSV = "".join(f"{ko}\t{vi}\n" for ko, vi in zip(KO, VI, strict=True))


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.ko").write_bytes("\r\n".join(KO).encode("cp949"))
    (tmp_path / "a.vi").write_bytes("\n".join(VI).encode("utf-16"))
    (tmp_path / "b.tsv").write_text(TSV, encoding="utf-8")
    return lambda line, stdin="": CliRunner().invoke(
        app, line.split(), stdin, catch_exceptions=False
    )


def test_clean_merges_sources_and_says_what_it_dropped(run, tmp_path):
    assert "duplicate" in run("clean a.ko a.vi b.tsv -o out.tsv").stdout
    assert (tmp_path / "out.tsv").read_text(encoding="utf-8") == TSV
    dropped = (tmp_path / "out.dropped.tsv").read_text(encoding="utf-8")
    assert f"b.tsv\t2\tduplicate\t{KO[1]}\t{VI[1]}\n" in dropped
    assert KO[1] in (tmp_path / "out.report.html").read_text(encoding="utf-8")


def test_clean_reads_standard_input(run, tmp_path):
    run("clean -o out.tsv", TSV * 2)
    assert (tmp_path / "out.tsv").read_text(encoding="utf-8") == TSV
    assert "\nstandard input\t3\t" in (tmp_path / "out.dropped.tsv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("clean b.tsv -o b.tsv", "is an input"),
        ("clean b.tsv missing.tsv -o out.tsv", "missing.tsv does not exist"),
        ("align a.ko a.ko", "both in Hangul"),
    ],
)
def test_refusals_leave_the_files_alone(run, tmp_path, line, message):
    with pytest.raises(KoviError, match=message):
        run(line)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.ko", "a.vi", "b.tsv"]
    assert (tmp_path / "b.tsv").read_text(encoding="utf-8") == TSV


@pytest.mark.parametrize("files", ["a.ko a.vi", "a.vi a.ko"])
def test_align_prints_korean_first(run, files):
    rows = [line.split("\t") for line in run(f"align {files}").stdout.splitlines()]
    assert [(ko, vi) for ko, vi, _ in rows] == list(zip(KO, VI, strict=True))
    assert all(0.5 < float(score) <= 1 for *_, score in rows)
