"""The bundled papers, as claim files."""
