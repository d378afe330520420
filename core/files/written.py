"""Numbers in YAML that remember how they were written, since 0800543354, +4412 or 1.10 may be meant as a text."""

from ruamel.yaml.constructor import RoundTripConstructor, SafeConstructor
from ruamel.yaml.nodes import ScalarNode
from ruamel.yaml.representer import BaseRepresenter, RoundTripRepresenter

_INT, _FLOAT = "tag:yaml.org,2002:int", "tag:yaml.org,2002:float"


class _Written:
    text: str

    def __str__(self) -> str:
        return self.text


class _Int(_Written, int):
    pass


class _Float(_Written, float):
    pass


class AsWritten(SafeConstructor):
    pass


class EditedAsWritten(RoundTripConstructor):
    """For a file that is changed and written back with its comments."""


def _construct(constructor: SafeConstructor, node: ScalarNode) -> object:
    is_whole = node.tag == _INT
    value = (SafeConstructor.construct_yaml_int if is_whole else SafeConstructor.construct_yaml_float)(
        constructor, node
    )
    if str(value) == node.value:
        return value
    number = _Int(value) if is_whole else _Float(value)
    number.text = node.value
    return number


def _represent(representer: BaseRepresenter, number: _Written) -> ScalarNode:
    return representer.represent_scalar(_INT if isinstance(number, int) else _FLOAT, number.text)


for _tag, _kind in ((_INT, _Int), (_FLOAT, _Float)):
    AsWritten.add_constructor(_tag, _construct)
    EditedAsWritten.add_constructor(_tag, _construct)
    RoundTripRepresenter.add_representer(_kind, _represent)
