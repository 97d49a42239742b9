from config.launcher.cli import main

main()
