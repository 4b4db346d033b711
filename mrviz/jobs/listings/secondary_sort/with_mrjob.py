from mrjob.job import MRJob


class SecondarySort(MRJob):
    SORT_VALUES = True

    def mapper(self, _, line):
        word, site = line.split()
        yield word, int(site)

    def reducer(self, word, sites):
        previous, count = None, 0
        for site in sites:
            if site != previous:
                count += 1
            previous = site
        yield word, count


if __name__ == "__main__":
    SecondarySort.run()
