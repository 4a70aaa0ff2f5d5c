"""What libraries write."""

import io

import numpy as np
import pandas as pd
import scipy.io
from scipy import sparse


def saved(write):
    write(file := io.BytesIO())
    return file.getvalue()


def matrix_files(matrix):
    frame, names = pd.DataFrame(matrix), [f"col {number}" for number in range(len(matrix))]
    return [
        saved(lambda file: np.save(file, matrix)),
        saved(lambda file: np.savez_compressed(file, Q=matrix)),
        saved(lambda file: sparse.save_npz(file, sparse.csc_array(matrix))),
        saved(lambda file: scipy.io.mmwrite(file, matrix)),
        saved(lambda file: scipy.io.mmwrite(file, sparse.coo_array(matrix))),
        saved(lambda file: np.savetxt(file, matrix)),
        frame.to_csv(),
        frame.to_csv(header=False, index=False),
        pd.DataFrame(matrix, names, names).to_csv(sep="\t"),
        pd.DataFrame(matrix, columns=names).to_csv(sep=";", index=False),
    ]
