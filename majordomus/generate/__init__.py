"""From the layer to the providers' files: say what is wanted, plan every change, then apply."""
