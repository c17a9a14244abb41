from .reading import read as read
from .reading import read_edges as read_edges
from .reading import read_values as read_values
from .writing import check_writable as check_writable
from .writing import write as write
from .writing import write_edges as write_edges
from .writing import write_table as write_table
