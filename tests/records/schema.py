"""Prints the JSON Schema of metrics.json, for `make schema`."""

import json

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from safetygate.runs.formats import MetricsFile


class WithoutNoise(GenerateJsonSchema):
    """Every field is always written, so a default says nothing; and one of them is this machine's Python version."""

    def field_title_should_be_set(self, schema):
        return False

    def default_schema(self, schema):
        return self.generate_inner(schema["schema"])


def metrics_schema():
    schema = TypeAdapter(MetricsFile).json_schema(
        mode="serialization", schema_generator=WithoutNoise, union_format="primitive_type_array"
    )
    return {"$schema": WithoutNoise.schema_dialect, **schema}


if __name__ == "__main__":
    print(json.dumps(metrics_schema(), indent=2))
