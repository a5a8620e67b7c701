from webapp.manage import main

main()
