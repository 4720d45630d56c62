"""Making the pieces on the workers of a Dask cluster."""
