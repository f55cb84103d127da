module example.com/gadget

go 1.24
