"""The toolkits that the benchmarks compare with, each in an environment of its own."""

import hashlib
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import sacrebleu
import sentencepiece
import yaml

from kovi.files import read_lines
from kovi.text.normalize import normalize

CACHE = Path(os.environ.get("KOVI_PEERS", Path.home() / ".cache" / "kovi-peers"))
TORCH = "torch==2.13.0"
STEPS = 1800
BATCH_TOKENS = 2500
VOCAB_SIZE = 4000

_INSTALLS = {
    "opennmt": [
        TORCH,
        "--no-deps OpenNMT-py==3.5.1",
        f"{TORCH} configargparse ctranslate2>=4,<5 tensorboard flask waitress pyonmttok>=1.37,<2 "
        "pyyaml sacrebleu rapidfuzz pyahocorasick fasttext-wheel spacy six sentencepiece",
    ],
    "eole": [TORCH, f"{TORCH} eole==0.6.4 aiohttp"],
    # Its language filter crashes with a newer py3langid.
    "opusfilter": ["opusfilter==3.3.1 py3langid==0.3.0 nltk"],
}
# The settings under which the peers learn fastest on this corpus. kovi has no attention dropout,
# so they are spared it too.
_TRAINING = {
    "batch_type": "tokens",
    "batch_size": BATCH_TOKENS,
    "bucket_size": 65536,
    "num_workers": 0,
    "normalization": "tokens",
    "optim": "adam",
    "adam_beta2": 0.98,
    "decay_method": "noam",
    "learning_rate": 0.45,
    "warmup_steps": 200,
    "max_grad_norm": 0,
    "label_smoothing": 0.1,
    "dropout": [0.1],
    "attention_dropout": [0.0],
}
_OPENNMT_MODELS = {
    "transformer": {
        "encoder_type": "transformer",
        "decoder_type": "transformer",
        "enc_layers": 3,
        "dec_layers": 2,
        "hidden_size": 256,
        "word_vec_size": 256,
        "transformer_ff": 768,
        "heads": 4,
        "position_encoding": True,
        "self_attn_type": "scaled-dot",
        "param_init": 0,
        "param_init_glorot": True,
    },
    "rnn": {
        "encoder_type": "brnn",
        "layers": 2,
        "hidden_size": 500,
        "word_vec_size": 500,
        "global_attention": "mlp",
        "input_feed": 1,
    },
}
_EOLE_MODELS = {
    "transformer": {
        "architecture": "transformer",
        "hidden_size": 256,
        "transformer_ff": 768,
        "heads": 4,
        "embeddings": {"word_vec_size": 256, "position_encoding_type": "SinusoidalInterleaved"},
        "encoder": {"layers": 3},
        "decoder": {"layers": 2},
    },
    "rnn": {
        # Its `rnn` architecture would make the encoder one-directional.
        "architecture": "custom",
        "hidden_size": 500,
        "embeddings": {"word_vec_size": 500},
        "encoder": {"encoder_type": "brnn", "layers": 2, "hidden_size": 500},
        "decoder": {
            "decoder_type": "rnn",
            "layers": 2,
            "hidden_size": 500,
            "global_attention": "mlp",
        },
        "input_feed": 1,
    },
}


def run(*command: object) -> str:
    """Run a command to its end and return all that it printed."""
    environment = os.environ | {"TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1"}
    done = subprocess.run(
        list(map(str, command)), env=environment, capture_output=True, text=True, check=False
    )
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def program(peer: str, name: str) -> Path:
    """A peer's program, installed on first use."""
    home = CACHE / peer
    if not (home / "installed").exists():
        print(f"Installing {peer} into {home}", file=sys.stderr)
        run(sys.executable, "-m", "venv", home)
        for arguments in _INSTALLS[peer]:
            run(home / "bin" / "pip", "install", *arguments.split())
        (home / "installed").touch()
    return home / "bin" / name


def read_pairs(path: Path) -> dict[str, list[str]]:
    ko, vi = zip(*(line.split("\t")[:2] for line in read_lines(path)), strict=True)
    return {"ko": [normalize(s, "ko") for s in ko], "vi": [normalize(s, "vi") for s in vi]}


def write_lines(path: Path, lines: list[str]) -> None:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def write_side(folder: Path, side: str, sentences: list[list[str]], vocabulary: list[str]) -> None:
    """Lay out the `src` or `tgt` side of a training set as `train` reads it."""
    write_lines(folder / f"train.{side}", [" ".join(pieces) for pieces in sentences])
    write_lines(folder / f"vocab.{side}", [f"{piece}\t1" for piece in vocabulary])


def train(peer: str, architecture: str, folder: Path, steps: int, report_every: int) -> float:
    """Train on the files of `write_side`. Returns target tokens/s after the first report."""
    corpus = {"path_src": str(folder / "train.src"), "path_tgt": str(folder / "train.tgt")}
    config = {
        "data": {"corpus_1": corpus},
        "src_vocab": str(folder / "vocab.src"),
        "tgt_vocab": str(folder / "vocab.tgt"),
        "report_every": report_every,
        "seed": 1,
    }
    training = _TRAINING | {"train_steps": steps, "save_checkpoint_steps": steps}
    tied = {"share_decoder_embeddings": True}
    if peer == "opennmt":
        config |= training | _OPENNMT_MODELS[architecture] | tied
        config["save_model"] = str(folder / "model")
        command = [program(peer, "onmt_train")]
    else:
        config["training"] = training | {"model_path": str(folder / f"eole-{architecture}")}
        config["model"] = _EOLE_MODELS[architecture] | tied
        command = [program(peer, "eole"), "train"]
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    log = run(*command, "-config", folder / "config.yaml")
    return statistics.harmonic_mean(map(float, re.findall(r"/ *(\d+) tok/s", log)[1:]))


class OpenNmtModel:
    """OpenNMT-py's Transformer after `STEPS` steps on plain subwords, kept between benchmarks."""

    def __init__(self, data: Path, source: str = "ko", target: str = "vi") -> None:
        self._data, self._languages = data, {"src": source, "tgt": target}
        corpus = hashlib.sha256((data / "train.tsv").read_bytes()).hexdigest()[:12]
        self.folder = CACHE / "models" / f"{corpus}.{source}-{target}"
        self.checkpoint = self.folder / f"model_step_{STEPS}.pt"

    def subwords(self, side: str) -> sentencepiece.SentencePieceProcessor:
        return sentencepiece.SentencePieceProcessor(str(self.folder / f"{side}.model"))

    def train(self) -> float:
        """Train afresh from raw text, and return the seconds that it took."""
        program("opennmt", "onmt_train")
        self.folder.mkdir(parents=True, exist_ok=True)
        started = time.perf_counter()
        pairs = read_pairs(self._data / "train.tsv")
        for side, lang in self._languages.items():
            sentencepiece.SentencePieceTrainer.train(
                sentence_iterator=iter(pairs[lang]),
                model_prefix=self.folder / side,
                vocab_size=VOCAB_SIZE,
                character_coverage=1.0,
                minloglevel=2,
            )
            subwords = self.subwords(side)
            vocabulary = subwords.id_to_piece(list(range(3, len(subwords))))
            write_side(self.folder, side, subwords.encode(pairs[lang], out_type=str), vocabulary)
        train("opennmt", "transformer", self.folder, STEPS, report_every=100)
        seconds = time.perf_counter() - started
        (self.folder / "seconds").write_text(str(seconds))
        return seconds

    def translate(self, lines: list[str], beam_size: int = 5) -> list[str]:
        source, output = self.folder / "input", self.folder / "output"
        write_lines(source, [" ".join(p) for p in self.subwords("src").encode(lines, out_type=str)])
        options = {
            "-model": self.checkpoint,
            "-src": source,
            "-output": output,
            "-beam_size": beam_size,
        }
        run(
            program("opennmt", "onmt_translate"),
            *(part for item in options.items() for part in item),
        )
        target = self.subwords("tgt")
        return [target.decode_pieces(line.split()) for line in read_lines(output)]


def bleu(outputs: list[str], references: list[str], lang: str = "vi") -> float:
    outputs = [normalize(output, lang) for output in outputs]
    return sacrebleu.BLEU(trg_lang=lang).corpus_score(outputs, [references]).score
