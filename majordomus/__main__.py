from majordomus.entry import main

main()
