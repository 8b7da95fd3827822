from gritkeeper.cli.main import main

raise SystemExit(main())
