from ops.launcher.cli import main

main()
