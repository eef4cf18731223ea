"""`python -m linedu` is the `linedu` command."""

from linedu.command.main import main

raise SystemExit(main())
