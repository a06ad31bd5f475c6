from mimicraft.cli import main

main()
