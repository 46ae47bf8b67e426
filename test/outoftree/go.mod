module example.com/salver-statefulset

go 1.26.7
