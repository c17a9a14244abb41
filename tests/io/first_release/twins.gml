graph [
  directed 0
  node [ id 0 label "a" name "a" ]
  node [ id 1 label "a" name "a" ]
  node [ id 2 label "" name "" ]
  edge [ source 0 target 1 ]
]
