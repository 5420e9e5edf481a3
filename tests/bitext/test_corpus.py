import random

import pyarrow.parquet as pq
import pytest

from kovi.bitext.corpus import build_corpus
from kovi.config.cleaning import Cleaning
from kovi.config.sources import Source
from kovi.errors import KoviError

RULES = Cleaning(lexical=False)
SOUNDS = "가cả 너nơi 도đó 루rủ 미mía 바bà 서sợ 오ốc 주chú 치tí 코khô 태thẻ"
SYLLABLES = {sound[0]: sound[1:] for sound in SOUNDS.split()}


def invented(count, seed=0):
    """Pairs that pass every rule and do not resemble one another."""
    draw = random.Random(seed)
    for _ in range(count):
        words = ["".join(draw.sample(list(SYLLABLES), 3)) for _ in range(5)]
        yield " ".join(words), " ".join(SYLLABLES[s] for word in words for s in word[:2])


def source(path, pairs, **settings):
    path.write_text("".join(f"{ko}\t{vi}\n" for ko, vi in pairs), encoding="utf-8")
    return Source(path=path, **settings)


def build(folder, train, dev=None, tests=None, settings=RULES, seed=1):
    folder.mkdir()
    build_corpus(train, dev, tests or {}, settings, seed, folder)
    return {path.stem: pq.read_table(path).to_pylist() for path in folder.glob("*.parquet")}


def korean(rows):
    return [row["ko"] for row in rows]


def test_train_size_takes_nested_samples_and_accounts_for_the_rest(tmp_path):
    train = [source(tmp_path / "a.tsv", invented(200))]
    small, large = (
        build(tmp_path / str(size), train, settings=Cleaning(lexical=False, train_size=size))
        for size in (30, 100)
    )
    assert (len(small["train"]), len(large["train"])) == (30, 100)
    assert set(korean(small["train"])) < set(korean(large["train"]))
    assert small["test"] == large["test"]
    assert (tmp_path / "30" / "dropped.tsv").read_text("utf-8").count("beyond train_size") == 150


def test_split_is_seeded_and_disjoint(tmp_path):
    pairs = list(invented(200))
    train = [source(tmp_path / "a.tsv", pairs)]
    sets = build(tmp_path / "first", train)
    assert {name: len(rows) for name, rows in sets.items()} == {"train": 180, "dev": 10, "test": 10}
    assert sorted(ko for rows in sets.values() for ko in korean(rows)) == sorted(dict(pairs))
    reordered = build(tmp_path / "again", [source(tmp_path / "b.tsv", pairs[::-1])])
    assert korean(reordered["test"]) == korean(sets["test"])
    assert korean(build(tmp_path / "other", train, seed=2)["test"]) != korean(sets["test"])


def test_given_sets_are_kept_whole_and_out_of_training(tmp_path):
    held = (
        "저는 내일 아침에 친구와 함께 도서관에 갑니다.",
        "Sáng mai tôi đi thư viện cùng với bạn.",
    )
    leaks = [
        ("저는 내일 아침에 친구와함께 도서관에 갑니다", "Ngày mai mình và bạn tới phòng đọc sách."),
        ("저는 내일 저녁에 친구와 함께 도서관에 갑니다.", "Tối mai tôi đi thư viện cùng với bạn."),
    ]
    train = [source(tmp_path / "a.tsv", [*invented(30), *leaks])]
    dev = source(tmp_path / "dev.tsv", [held, ("&amp;  가", "not Vietnamese at all")])
    sets = build(tmp_path / "out", train, dev, {"test": source(tmp_path / "n.tsv", invented(3))})
    assert korean(sets["dev"]) == [held[0], "&amp; 가"]
    assert korean(sets["train"]) == [ko for ko, _ in invented(30)][3:]
    assert set(sets) == {"train", "dev", "test"}


def test_weights_duplicates_and_the_record_of_drops(tmp_path, capsys):
    first = source(tmp_path / "a.tsv", invented(40))
    copy = next((ko + "!", vi.upper()) for ko, vi in invented(1))
    hostile = ("=1+1 <script>가</script>",) * 2
    second = source(tmp_path / "b.tsv", [*invented(40, seed=1), copy, hostile], weight=2.5)
    sets = build(tmp_path / "out", [first, second])
    assert {(row["source"][-5:], row["weight"]) for row in sets["train"]} == {
        ("a.tsv", 1),
        ("b.tsv", 2.5),
    }
    dropped = (tmp_path / "out/dropped.tsv").read_text(encoding="utf-8").splitlines()
    assert [line.split("\t")[1:4] for line in dropped[1:3]] == [
        ["41", "duplicate", copy[0]],
        ["42", "copy", " " + hostile[0]],
    ]
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in report and "<script>" not in report
    assert "duplicate" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("count", "settings"), [(5, RULES), (50, Cleaning(lexical=False, dev_size=30, test_size=20))]
)
def test_too_small_to_split(tmp_path, count, settings):
    with pytest.raises(KoviError, match=f"too small to split: {count} pairs"):
        build(tmp_path / "out", [source(tmp_path / "a.tsv", invented(count))], settings=settings)
    assert not list((tmp_path / "out").iterdir())


def test_nothing_left_to_train_on(tmp_path):
    same = source(tmp_path / "a.tsv", invented(5))
    with pytest.raises(KoviError, match="no pair is left to train on: dropped 5 in dev or test"):
        build(tmp_path / "out", [same], same, {"test": same})
