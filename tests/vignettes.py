"""The collection of vignettes for actual causation, as models."""

import csv


def _rows(data, name):
    with (data / "vignettes" / name).open() as file:
        return list(csv.DictReader(file))


def vignette_models(data):
    described = {(row["se_id"], row["variable_name"]): row for row in _rows(data, "variables.csv")}
    models = {}
    for vignette in _rows(data, "vignettes.csv"):
        context, variables = iter(vignette["context"].split(",")), {}
        for name in map(str.strip, vignette["variable_order"].split(",")):
            row = described[vignette["se_id"], name]
            equation = row["structural_equation"].strip()
            variables[name] = {
                "range": [int(value) for value in row["range"].split(",")],
                "label": row["var_description"].strip() or None,
            } | ({"equation": equation} if equation else {"value": int(next(context))})
        models[vignette["v_id"]] = {
            "name": vignette["v_id"],
            "effect": name,
            "variables": variables,
        }
    return models
