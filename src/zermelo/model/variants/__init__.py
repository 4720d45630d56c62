"""Games that are made from others. `zermelo.variants` gives them to users."""
