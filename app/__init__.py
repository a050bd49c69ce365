"""What a person or an agent does with the library."""
