"""microRTS, Ontañón's engine for research, through JPype."""
