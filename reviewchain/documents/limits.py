"""How much is read. A large application has a few hundred files, of 2 GB and 5,000 pages in all."""

from reviewchain.schemas.request_limits import MAX_DOCUMENTS

MB = 1024**2

# A file past one of these is named as not read.
MAX_FILE_BYTES = 500 * MB
MAX_FILE_PAGES = 5_000
# Of a text file, a saved page, the text of a PDF or the XML of a Word file
MAX_TEXT_BYTES = 30 * MB
MAX_TABLE_CELLS = 2_000_000
# Archives and emails within one another
MAX_NESTING = 4
# Of the process that reads it
MAX_READER_BYTES = 1_500 * MB
MAX_SECONDS_A_PAGE = 90
MAX_SECONDS_A_SCAN = 300

# A folder past one of these is refused.
MAX_FILES = MAX_DOCUMENTS
MAX_FOLDER_BYTES = 20 * 1024 * MB
MAX_FOLDER_CHARACTERS = 100_000_000

# Of the group's positions, and of its notes
MAX_OWN_CHARACTERS = 20_000
