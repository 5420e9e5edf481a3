"""An experiment: one corpus, and the systems that are trained and compared on it."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BeforeValidator, Field, NonNegativeInt, StringConstraints, ValidationError

from kovi.config.cleaning import Cleaning
from kovi.config.names import Direction, Variant
from kovi.config.section import Section
from kovi.config.sources import Source
from kovi.config.system import Recipe, System
from kovi.errors import KoviError
from kovi.files import BUNDLED_MODELS, read_text

Item = TypeVar("Item")
Settings = TypeVar("Settings", bound=Section)
OneOrMore = Annotated[
    list[Item],
    BeforeValidator(lambda value: value if isinstance(value, list) else [value]),
    Field(min_length=1),
]
TestName = Annotated[str, StringConstraints(pattern=r"^[\w-]+$")]

# Written in a config file these are relative to it; on the command line, to the working folder.
_PATH_KEYS = ("data", "output", "senses", "training.init_from")


class CorpusSettings(Section):
    train: OneOrMore[Source]
    dev: Source | None = None
    test: Source | None = None
    other_tests: dict[TestName, Source] = Field(default_factory=dict)
    cleaning: Cleaning = Cleaning()
    placeholders: bool = True
    """Mask some spans in training, so that models learn to write around protected text."""
    seed: NonNegativeInt = 1

    @property
    def given_tests(self) -> dict[str, Source]:
        if reserved := self.other_tests.keys() & {"train", "dev", "test"}:
            raise KoviError(f"corpus.other_tests: the name '{min(reserved)}' is taken")
        return ({"test": self.test} if self.test else {}) | self.other_tests

    @property
    def test_names(self) -> list[str]:
        return ["test", *self.other_tests]


class Experiment(Recipe):
    data: Path
    output: Path
    corpus: CorpusSettings
    senses: Path | None = None
    """A sense model to use in place of the bundled one."""
    variants: OneOrMore[Variant] = Field([Variant.BASELINE, Variant.MORP_WSD, Variant.MORP_WSD_POS])
    directions: OneOrMore[Direction] = Field(list(Direction))
    seeds: OneOrMore[NonNegativeInt] = Field([1])
    grid: OneOrMore[dict[str, OneOrMore[Any]]] = Field([{}])
    """Settings to vary: every combination within each mapping of dotted key to values."""
    note: str = ""
    """Shown under the results."""

    @property
    def used_corpus(self) -> CorpusSettings:
        """The corpus without the sources that are kept for a direction which is not trained."""
        wanted = {None, *(system.direction for system in self.systems())}
        train = [source for source in self.corpus.train if source.direction in wanted]
        return self.corpus.model_copy(update={"train": train})

    def systems(self) -> list[System]:
        systems: dict[str, System] = {}
        axes = product(self.directions, self.variants, self._grid_points(), self.seeds)
        for direction, variant, point, seed in axes:
            values = self.model_dump(include=set(Recipe.model_fields))
            values |= {"variant": variant, "direction": direction, "seed": seed}
            for key, value in point.items():
                _assign(values, key, value)
            values["grid"] = {key: str(value) for key, value in point.items() if "." in key}
            system = validated(System, values, "grid")
            systems[system.name] = system
        return list(systems.values())

    def _grid_points(self) -> Iterator[dict[str, Any]]:
        for axes in self.grid:
            for values in product(*axes.values()):
                yield dict(zip(axes, values, strict=True))


def load_experiment(path: Path, overrides: Sequence[str] = ()) -> Experiment:
    """Read a YAML config. Each override is `dotted.key=value`."""
    values = _parse_yaml(read_text(path), path)
    if not isinstance(values, dict):
        raise KoviError(f"{path} is not a config: it should hold lines of the form `key: value`")
    values = {"data": ".", "output": f"runs/{path.stem}"} | values
    for key in _PATH_KEYS:
        section, name = _locate(values, key)
        if isinstance(section.get(name), str):
            section[name] = _resolve(key, section[name], path.parent)
    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals:
            raise KoviError(f"--set takes key=value, not '{override}'")
        is_path = key in _PATH_KEYS and text != "null"
        value = _resolve(key, text, Path()) if is_path else _parse_yaml(text, f"--set {key}")
        _assign(values, key, value)
    return validated(Experiment, values, path, data=Path(str(values["data"])))


def _resolve(key: str, text: str, base: Path) -> Path:
    if (key, text) == ("training.init_from", "bundled"):
        return BUNDLED_MODELS
    return (base / Path(text).expanduser()).resolve()


def validated(kind: type[Settings], values: object, origin: object, **context: Path) -> Settings:
    try:
        return kind.model_validate(values, context=context)
    except ValidationError as error:
        fault = error.errors()[0]
        key = ".".join(map(str, fault["loc"]))
        message = fault["msg"].removeprefix("Value error, ")
        if fault["type"] == "model_type":
            message = f"should hold `key: value` lines, not {fault['input']!r:.60}"
        raise KoviError(": ".join(filter(None, [str(origin), key, message]))) from None


class _StrictLoader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML would keep only the last of two `training:` sections."""
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                problem = f"the key '{key.value}' is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def _parse_yaml(text: str, origin: object) -> Any:
    try:
        return yaml.load(text, _StrictLoader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", "it holds a control character")
        raise KoviError(f"{origin}{line}: not valid YAML: {problem}") from None


def _locate(values: dict[str, Any], key: str) -> tuple[dict[str, Any], str]:
    """The mapping that holds a dotted key, and the key's last part."""
    *sections, name = key.split(".")
    for section in sections:
        if values.get(section) is None:
            values[section] = {}
        values = values[section]
        if not isinstance(values, dict):
            raise KoviError(f"{key}: '{section}' is not a section of the config")
    return values, name


def _assign(values: dict[str, Any], key: str, value: object) -> None:
    section, name = _locate(values, key)
    section[name] = value
