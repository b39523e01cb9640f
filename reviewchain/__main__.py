from reviewchain.cli import main

main()
