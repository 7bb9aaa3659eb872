from dprevent.cli import main

main()
