from fogline_server._main import main

if __name__ == "__main__":
    main()
