graph [
  directed 0
  node [ id 0 label "=1+1" name "=1+1" ]
  node [ id 1 label "'=x" name "'=x" ]
  node [ id 2 label "AT&#38;T &#233;" name "AT&#38;T &#233;" ]
  node [ id 3 label "7" name "7" ]
  node [ id 4 label "lone" name "lone" ]
  edge [ source 0 target 1 weight 0.5 ]
  edge [ source 1 target 2 weight 2 ]
  edge [ source 3 target 1 weight 1.0e-07 ]
]
