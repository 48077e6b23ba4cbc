module example.com/apologetic

go 1.25
