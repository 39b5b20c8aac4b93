"""Claims under `for large`.

| module      | job                                                                             |
| ----------- | ------------------------------------------------------------------------------- |
| `scale`     | which of two products of N, its iterated logarithms and exponentials is greater |
| `dominance` | proofs that the leading term of a sum of such products outweighs the others     |
| `expansion` | brings a goal to such a sum, with bounded variables for the remainders          |
| `paths`     | values for the variables as N grows, to meet the hypotheses or to refute        |
"""
