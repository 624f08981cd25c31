from probcore.cli import main

main()
