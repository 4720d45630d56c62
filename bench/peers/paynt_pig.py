"""The value of Pig, by PAYNT's solver of stochastic games on a model that Storm builds: GOAL."""

import json
import sys
from pathlib import Path

import payntbind
import stormpy

if __name__ == "__main__":
    program = stormpy.parse_prism_program(str(Path(__file__).with_name("pig.prism")))
    program, _ = stormpy.instantiate_constants(program, f"goal={sys.argv[1]}")
    question = stormpy.parse_property('<<first>> Pmax=? [F "first_wins"]', program)
    model = stormpy.build_model(program, [question])
    chances = payntbind.synthesis.model_check_smg(
        model, question.get_raw_formula(), set_produce_schedulers=False, env=stormpy.Environment()
    )
    print(json.dumps({"value": 2 * chances.get_value(model.initial_states[0]) - 1}))
