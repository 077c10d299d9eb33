from riskward.cli import main

main(prog_name="riskward")
