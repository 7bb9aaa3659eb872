select * from '../loans.csv'
