"""The rules compiler: a game's Python methods become one native function that steps keys.

It walks the syntax tree as the interpreter would. What it can work out beforehand (`self`, tables,
loop counts) it does; for the rest it emits LLVM code. Wherever the native code cannot be sure of
doing what Python does (an overflow, an exception, a construct that it does not know), it bails out,
and the interpreter takes that position over.

    core/        LLVM text and the bounds of integers; values, control flow, memory
    operations/  what Python's operators mean on those values
    syntax/      statements, expressions and calls
    idioms/      built-in functions and methods, each a small rewrite
    step.py      the function that is compiled, in passes.py; program.py runs it
"""
